package judge;

import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.commons.support.*;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

class JUnit {
    /** Gives the number of runs: one for each set of parameters. */
    static long run(Class<?> owner, String name) {
        // A junit-platform.properties in the hand-in has no say.
        var request = LauncherDiscoveryRequestBuilder.request().enableImplicitConfigurationParameters(false);
        for (var method : ReflectionSupport.findMethods(owner, each -> each.getName().equals(name), HierarchyTraversalMode.TOP_DOWN))
            request.selectors(DiscoverySelectors.selectMethod(owner, method));
        var runs = new java.util.concurrent.atomic.AtomicLong();
        LauncherFactory.create().execute(request.build(), new TestExecutionListener() {
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (result.getStatus() == TestExecutionResult.Status.ABORTED) Runner.faults.add(Runner.SKIPPED);
                else if (result.getStatus() == TestExecutionResult.Status.FAILED) Runner.faults.add(result.getThrowable().orElse(Runner.SKIPPED));
                else if (test.isTest()) runs.incrementAndGet();
            }
        });
        return runs.get();
    }
}
