package judge;

import org.junit.runner.*;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.*;

class JUnit {
    /** Gives the number of runs: one for each set of parameters. */
    static long run(Class<?> owner, String method) {
        JUnitCore core = new JUnitCore();
        core.addListener(new RunListener() {
            public void testFailure(Failure failure) { Runner.faults.add(failure.getException()); }
            public void testAssumptionFailure(Failure failure) { Runner.faults.add(Runner.SKIPPED); }
        });
        return core.run(Request.aClass(owner).filterWith(new Filter() {
            public boolean shouldRun(Description test) {
                return test.getMethodName() == null || test.getMethodName().split("\\[")[0].equals(method);
            }
            public String describe() { return method; }
        })).getRunCount();
    }
}
