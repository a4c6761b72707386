import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;
import java.util.regex.*;
import javax.tools.*;

/** Compiles one source to a runnable jar, whatever its classes are called. */
class Build {
    public static void main(String[] args) throws Exception {
        String text = new String(Files.readAllBytes(Path.of(args[0])), "UTF-8");
        JavaFileObject source = new SimpleJavaFileObject(URI.create("string:///main.java"), JavaFileObject.Kind.SOURCE) {
            @Override public CharSequence getCharContent(boolean ignoreErrors) { return text; }
            @Override public boolean isNameCompatible(String name, JavaFileObject.Kind kind) { return !name.endsWith("-info"); }
        };
        Path classes = Files.createDirectory(Path.of("classes"));
        List<String> options = new ArrayList<>(List.of("-nowarn", "-proc:none", "-XDstringConcat=inline", "-d", classes.toString()));
        options.addAll(List.of(args).subList(2, args.length));
        if (!ToolProvider.getSystemJavaCompiler().getTask(null, null, null, options, null, List.of(source)).call()) {
            System.exit(1);
        }
        Path[] files = Files.walk(classes).filter(Files::isRegularFile).sorted().map(classes::relativize).toArray(Path[]::new);
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, mainClass(classes, files, text));
        try (JarOutputStream jar = new JarOutputStream(new FileOutputStream(args[1]), manifest)) {
            for (Path file : files) {
                jar.putNextEntry(new JarEntry(file.toString()));
                Files.copy(classes.resolve(file), jar);
            }
        }
    }

    /** Of the classes that have a main method, prefers a top-level one, then a public one, then Main, then the first. */
    static String mainClass(Path classes, Path[] files, String text) throws Exception {
        ClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, null);
        List<Class<?>> runnable = new ArrayList<>();
        for (Path file : files) {
            Class<?> type = Class.forName(file.toString().replaceAll("\\.class$", "").replace('/', '.'), false, loader);
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals("main") && !Modifier.isPrivate(method.getModifiers())) runnable.add(type);
            }
        }
        if (runnable.isEmpty()) {
            System.err.println("no class has a main method");
            System.exit(1);
        }
        return Collections.min(runnable, Comparator.<Class<?>, Boolean>comparing(type -> type.getEnclosingClass() != null)
            .thenComparing(type -> !Modifier.isPublic(type.getModifiers()))
            .thenComparing(type -> !type.getSimpleName().equals("Main"))
            .thenComparing(type -> declaration(type, text))).getName();
    }

    static int declaration(Class<?> type, String text) {
        Matcher found = Pattern.compile("(class|interface|enum|record)\\s+" + Pattern.quote(type.getSimpleName()) + "\\b").matcher(text);
        return found.find() ? found.start() : text.length();
    }
}
