package judge;

import java.util.*;

/** Runs one test method, given its class and its name, and reports how it ended. */
public class Runner {
    static final List<Throwable> faults = Collections.synchronizedList(new ArrayList<>());
    static final Throwable SKIPPED = new AssertionError("the test was skipped or cut short, which is no pass");

    public static void main(String[] test) throws Exception {
        String password = new String(System.in.readAllBytes());
        System.in.close(); // Or the solution could read the password again.
        System.setIn(java.io.InputStream.nullInputStream());
        java.io.PrintStream stdout = System.out, stderr = System.err;
        try {
            if (JUnit.run(Class.forName(test[0], false, Runner.class.getClassLoader()), test[1]) == 0) faults.add(SKIPPED);
        } catch (Throwable fault) {
            faults.add(fault);
        }
        String report = password;
        for (Throwable fault : faults.subList(0, Math.min(1, faults.size()))) {
            boolean isWrong = fault instanceof AssertionError;
            report = (isWrong ? "WA\n" : "RE\n") + (isWrong && fault.getMessage() != null ? fault.getMessage() : fault);
            stderr.println("Exception in thread \"main\" " + fault);
            for (StackTraceElement frame : fault.getStackTrace())
                if (frame.getModuleName() == null && !frame.getClassName().matches("(org\\.junit|junit|judge|jdk)\\..*"))
                    stderr.println("\tat " + frame);
        }
        new java.io.FileOutputStream(".judge-report").write(report.getBytes("UTF-8"));
        stdout.flush();
        Runtime.getRuntime().halt(0);
    }
}
