package judge;

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

/** Lists the test methods of the first file that it is given. It only parses, so it needs no solution. */
public class Lister {
    static final Set<String> TESTS =
        Set.of("Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory");
    static final Map<String, TreePath> classes = new HashMap<>();
    static final StringBuilder report = new StringBuilder();
    static Trees trees;

    public static void main(String[] names) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8).getJavaFileObjects(names);
        var faults = new DiagnosticCollector<JavaFileObject>();
        JavacTask task = (JavacTask) compiler.getTask(null, null, faults, null, null, files);
        trees = Trees.instance(task);
        List<TreePath> units = new ArrayList<>();
        for (CompilationUnitTree unit : task.parse()) units.add(new TreePath(unit));
        for (var fault : faults.getDiagnostics())
            if (fault.getKind() == Diagnostic.Kind.ERROR) throw new IllegalArgumentException(fault.toString());
        for (TreePath unit : units)
            for (Tree type : unit.getCompilationUnit().getTypeDecls())
                if (type instanceof ClassTree)
                    classes.putIfAbsent(((ClassTree) type).getSimpleName().toString(), new TreePath(unit, type));
        CompilationUnitTree unit = units.get(0).getCompilationUnit();
        String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
        for (Tree type : unit.getTypeDecls()) list(new TreePath(units.get(0), type), prefix);
        Files.writeString(Path.of(".judge-report"), report);
    }

    static void list(TreePath path, String prefix) {
        if (!(path.getLeaf() instanceof ClassTree)) return;
        ClassTree type = (ClassTree) path.getLeaf();
        if (type.getKind() != Tree.Kind.CLASS || isOff(type.getModifiers())) return;
        if (!type.getModifiers().getFlags().contains(javax.lang.model.element.Modifier.ABSTRACT))
            listMethods(path, prefix + type.getSimpleName(), new HashSet<>());
        for (Tree member : type.getMembers()) list(new TreePath(path, member), prefix + type.getSimpleName() + "$");
    }

    /** A class also has the tests that it inherits and does not override. */
    static void listMethods(TreePath path, String owner, Set<String> seen) {
        ClassTree type = (ClassTree) path.getLeaf();
        boolean isJUnit3 = lastWord(type.getExtendsClause()).equals("TestCase");
        for (Tree member : type.getMembers()) {
            if (!(member instanceof MethodTree)) continue;
            MethodTree method = (MethodTree) member;
            String name = method.getName().toString(), description = trees.getDocComment(new TreePath(path, member));
            boolean isTest = isJUnit3 && name.startsWith("test") && method.getParameters().isEmpty();
            for (AnnotationTree each : method.getModifiers().getAnnotations()) {
                isTest |= TESTS.contains(lastWord(each.getAnnotationType()));
                if (lastWord(each.getAnnotationType()).equals("DisplayName") && each.getArguments().get(0) instanceof LiteralTree)
                    description = ((LiteralTree) each.getArguments().get(0)).getValue().toString();
            }
            if (isTest && seen.add(name) && !isOff(method.getModifiers()))
                report.append(owner + " " + name + " " + Objects.toString(description, "") + "\0");
        }
        List<Tree> parents = new ArrayList<>(type.getImplementsClause());
        parents.add(type.getExtendsClause());
        for (Tree parent : parents)
            if (classes.containsKey(lastWord(parent)) && seen.add("class " + parent))
                listMethods(classes.get(lastWord(parent)), owner, seen);
    }

    static boolean isOff(ModifiersTree modifiers) {
        return modifiers.getAnnotations().stream().anyMatch(each -> lastWord(each.getAnnotationType()).matches("Ignore|Disabled"));
    }

    static String lastWord(Tree name) {
        return String.valueOf(name).replaceAll("<.*", "").replaceAll(".*\\.", "");
    }
}
