import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;

/** Starts the class that its first argument names, and reports stacks in the form of python_probe.py. */
public class JudgeProbe {
    private static final int TICK_MS = 10, MOST_FRAMES = 64;

    public static void main(String[] args) throws Exception {
        Thread sampler = new Thread(JudgeProbe::sample);
        sampler.setDaemon(true);
        sampler.start();
        Method main = Class.forName(args[0]).getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    }

    private static void sample() {
        while (true) {
            java.util.concurrent.locks.LockSupport.parkNanos(TICK_MS * 1_000_000L);
            for (Map.Entry<Thread, StackTraceElement[]> each : Thread.getAllStackTraces().entrySet()) {
                if (each.getKey().isDaemon() || each.getKey().getState() != Thread.State.RUNNABLE) continue;
                StringBuilder text = new StringBuilder("\nStack (most recent call first):\n");
                StackTraceElement[] frames = each.getValue();
                for (StackTraceElement frame : Arrays.copyOf(frames, Math.min(frames.length, MOST_FRAMES))) {
                    if (frame.getModuleName() != null) continue; // The JDK's own classes have a module.
                    text.append("  File \"").append(frame.getFileName());
                    text.append("\", line ").append(frame.getLineNumber()).append('\n');
                }
                if (frames.length > 0) System.err.print(text);
            }
        }
    }
}
