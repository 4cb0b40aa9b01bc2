import java.io.*;
import java.lang.reflect.Method;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.CRC32;

/** Tries a schema's changes on the cases in this folder, and prints their numbers until one does not fail. */
public class JudgeSieve {
    private static final List<URL> classPath = new ArrayList<>();
    private static String[] checksums;
    private static volatile boolean hasCrashed;

    /** The arguments are the main class, the cases' limits in ms, their answers' checksums, and the numbers. */
    public static void main(String[] args) throws Exception {
        for (String path : System.getProperty("java.class.path").split(":")) {
            classPath.add(Path.of(path).toUri().toURL());
        }
        PrintStream failed = System.out;
        String[] limits = args[1].split(",");
        checksums = args[2].split(",");
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> hasCrashed = true);
        passes(args[0], "-1", 0, 300); // The first run loads the JDK's classes, so it is slow.
        for (String number : Arrays.copyOfRange(args, 3, args.length)) {
            int at = 0;
            while (at < limits.length && passes(args[0], number, at, Integer.parseInt(limits[at]))) at++;
            if (at == limits.length) break;
            failed.println(number);
            if (Thread.activeCount() > 1) break; // A loop could not be stopped.
        }
        Runtime.getRuntime().halt(0);
    }

    private static boolean passes(String mainClass, String number, int at, int limitMs) throws Exception {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setProperty("JUDGE_MUTANT", number);
        System.setIn(new ByteArrayInputStream(Files.readAllBytes(Path.of(at + ".in"))));
        System.setOut(new PrintStream(output));
        hasCrashed = false;
        // A new loader gives the static fields their first values again.
        try (URLClassLoader loader = new URLClassLoader(classPath.toArray(new URL[0]), null)) {
            Method main = loader.loadClass(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            ThreadGroup threads = new ThreadGroup("solution");
            new Thread(threads, () -> start(main)).start();
            if (!endsWithin(threads, limitMs)) {
                threads.interrupt();
                endsWithin(threads, limitMs);
                return at > 0; // A later case may rightly take longer than it did when it failed.
            }
        }
        return !hasCrashed && checksumOfWords(output) == Long.parseLong(checksums[at]);
    }

    private static void start(Method main) {
        try {
            main.invoke(null, (Object) new String[0]);
        } catch (ReflectiveOperationException error) {
            hasCrashed = true;
        }
    }

    private static boolean endsWithin(ThreadGroup threads, int limitMs) throws InterruptedException {
        Thread[] running = new Thread[1];
        while (threads.enumerate(running) > 0) {
            running[0].join(limitMs);
            if (running[0].isAlive()) return false;
        }
        return true;
    }

    private static long checksumOfWords(ByteArrayOutputStream output) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(String.join(" ", output.toString("latin1").strip().split("\\s+")).getBytes("latin1"));
        return checksum.getValue();
    }
}
