package judge;

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.util.ElementFilter;
import javax.tools.*;

/** Lists the test methods of the first file that it is given. It reads only declarations, so it needs no solution. */
public class Lister {
    static final StringBuilder report = new StringBuilder();
    static JavacTask task;

    public static void main(String[] names) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8).getJavaFileObjects(names);
        var faults = new DiagnosticCollector<JavaFileObject>();
        task = (JavacTask) compiler.getTask(null, null, faults, List.of("-proc:none"), null, files);
        CompilationUnitTree unit = task.parse().iterator().next();
        for (var fault : faults.getDiagnostics())
            if (fault.getKind() == Diagnostic.Kind.ERROR) refuse(fault.toString());
        task.analyze(); // It misses the solution's classes, and resolves the rest.
        for (Tree type : unit.getTypeDecls())
            if (Trees.instance(task).getElement(TreePath.getPath(unit, type)) instanceof TypeElement found) list(found);
        Files.writeString(Path.of(".judge-report"), report);
    }

    static void list(TypeElement type) {
        if (type.getKind() != ElementKind.CLASS || isOff(type)) return;
        if (!type.getModifiers().contains(Modifier.ABSTRACT)) listMethods(type, type, new HashSet<>());
        for (TypeElement member : ElementFilter.typesIn(type.getEnclosedElements())) list(member);
    }

    /** A class also has the tests that it inherits and does not override. */
    static void listMethods(TypeElement type, TypeElement owner, Set<Name> seen) {
        for (ExecutableElement method : ElementFilter.methodsIn(type.getEnclosedElements())) {
            Name name = method.getSimpleName();
            boolean isTest = isJUnit3(owner) && name.toString().startsWith("test") && method.getParameters().isEmpty();
            isTest |= annotation(method, "Test|TestFactory|TestTemplate|Theory", new HashSet<>()) != null;
            if (isTest && seen.add(name) && !isOff(method))
                report.append(task.getElements().getBinaryName(owner) + " " + name + " " + description(method) + "\0");
        }
        for (TypeElement member : ElementFilter.typesIn(type.getEnclosedElements()))
            if (type != owner && annotation(member, "Nested", new HashSet<>()) != null)
                refuse(owner + " inherits the @Nested class " + member + "; move that class into " + owner);
        for (var parent : task.getTypes().directSupertypes(type.asType()))
            if (task.getTypes().asElement(parent) instanceof TypeElement found) listMethods(found, owner, seen);
    }

    /** An annotation of the course's own stands for those that it bears. */
    static AnnotationMirror annotation(Element element, String pattern, Set<Element> seen) {
        for (AnnotationMirror each : element.getAnnotationMirrors()) {
            Element type = each.getAnnotationType().asElement();
            if (type.getSimpleName().toString().matches(pattern)) return each;
            AnnotationMirror borne = seen.add(type) ? annotation(type, pattern, seen) : null;
            if (borne != null) return borne;
        }
        return null;
    }

    static boolean isJUnit3(TypeElement type) {
        if (type.toString().equals("junit.framework.TestCase")) return true;
        return task.getTypes().asElement(type.getSuperclass()) instanceof TypeElement parent && isJUnit3(parent);
    }

    static boolean isOff(Element element) {
        return annotation(element, "Ignore|Disabled", new HashSet<>()) != null;
    }

    static Object description(Element method) {
        AnnotationMirror name = annotation(method, "DisplayName", new HashSet<>());
        if (name != null) return name.getElementValues().values().iterator().next().getValue();
        return Objects.toString(task.getElements().getDocComment(method), "");
    }

    static void refuse(String reason) {
        System.err.println(reason);
        System.exit(1);
    }
}
