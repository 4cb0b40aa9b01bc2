import java.io.*;
import java.lang.management.*;
import java.lang.reflect.Method;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** Runs a main class on each of the named inputs in turn, and prints the nanoseconds that each took. */
public class JudgeTimer {
    public static void main(String[] args) throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String path : System.getProperty("java.class.path").split(":")) {
            classPath.add(Path.of(path).toUri().toURL());
        }
        PrintStream times = System.out;
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        for (String input : Arrays.copyOfRange(args, 1, args.length)) {
            System.setIn(new BufferedInputStream(new FileInputStream(input)));
            System.setOut(new PrintStream(OutputStream.nullOutputStream()));
            // A new loader gives the static fields their first values again. The JDK's classes stay compiled.
            ClassLoader loader = new URLClassLoader(classPath.toArray(new URL[0]), null);
            Method main = loader.loadClass(args[0]).getMethod("main", String[].class);
            main.setAccessible(true);
            long start = clock.getCurrentThreadCpuTime();
            main.invoke(null, (Object) new String[0]);
            times.println(input + " took " + (clock.getCurrentThreadCpuTime() - start));
        }
    }
}
