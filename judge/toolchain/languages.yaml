# docs/languages.md explains the keys, and how to add a language or change one of these.
c:
  title: C
  endings: [.c]
  headers: [.h, .inc, .inl, .def]
  imports: c
  tools: [gcc]
  package: gcc
  version: "{tool} -dumpversion"
  oldest: "10"
  # GCC 14 and clang refuse old C for which earlier compilers gave a warning, and clang drops an endless loop.
  build: >-
    {tool} -O2 -std=gnu17 -pipe -DONLINE_JUDGE -pthread -fpermissive| -Wno-error=implicit-int
    -Wno-error=implicit-function-declaration -Wno-error=int-conversion -Wno-error=incompatible-pointer-types
    -Wno-error=return-type -fno-finite-loops| -I. {static} -o program {sources} {flags} -lm
  standards: {c89: -std=gnu89, c90: -std=gnu90, c99: -std=gnu99, c11: -std=gnu11, c17: -std=gnu17, c23: -std=gnu2x}
  dependency_variable: SUNPRO_DEPENDENCIES
  static_library: libc.a
  investigate: &gcc
    checked: >-
      -Og -g1 -no-pie| -fno-omit-frame-pointer -fsanitize=address,undefined,float-divide-by-zero
      -fno-sanitize=vptr,alignment,nonnull-attribute,shift-base,vla-bound,object-size,pointer-overflow,bool,enum
      -fno-sanitize-recover=all -fsanitize-recover=float-divide-by-zero
      -Wno-error -Wformat -Wuninitialized -Wmaybe-uninitialized|-Wconditional-uninitialized -Wreturn-type
      -Wparentheses -Wempty-body -Wsequence-point -Waddress -Wtautological-compare -Wbool-compare| -Wno-unused-result
      -fdiagnostics-plain-output| -fdiagnostics-parseable-fixits -fdiagnostics-column-unit=byte|
    patterned: -ftrivial-auto-var-init=pattern|
    # Before version 16, clang takes this only by way of the preprocessor's flags.
    zeroed: -ftrivial-auto-var-init=zero|-Wp,-ftrivial-auto-var-init=zero|
    # Valgrind cannot watch a static program, and naming a library keeps the build from being one.
    valgrind: -O0 -g1 -fdebug-default-version=4| -Wno-error -lc
    sampled: -g1 -no-pie| -Wl,--eh-frame-hdr| -fno-optimize-sibling-calls -Wno-error
    package: libasan and libubsan for GCC, or compiler-rt (libclang-rt-dev) for clang
    probe: c
    flush: fflush(stdout) after it
  run: "{folder}/program"
  sample: |
    #include <stdio.h>
    int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) == 2) printf("%ld\n", a + b); }
cpp:
  title: C++
  aliases: [c++, cxx, cc]
  endings: [.cpp, .cc, .cxx, .c++, .C]
  headers: [.h, .hpp, .hh, .hxx, .inc, .tcc, .ipp, .tpp, .inl, .def]
  imports: c
  tools: [g++]
  package: g++
  version: "{tool} -dumpversion"
  oldest: "10"
  # clang refuses some things for which GCC gives a warning.
  build: >-
    {tool} -O2 -std=gnu++2b|-std=gnu++2a -pipe -DONLINE_JUDGE -pthread -Wno-error=c++11-narrowing| -Wno-error=register
    -Wno-error=reserved-user-defined-literal| -I. {precompiled} {static} -o program {sources} {flags}
  standards:
    c++98: -std=gnu++98
    c++03: -std=gnu++03
    c++11: -std=gnu++11
    c++14: -std=gnu++14
    c++17: -std=gnu++17
    c++20: -std=gnu++2a
    c++23: -std=gnu++2b
  precompile: "{tool} -O2 -std=gnu++2b|-std=gnu++2a -pipe -DONLINE_JUDGE -pthread {flags} -x c++-header {header} -o {output}"
  precompiled_header: bits/stdc++.h
  # Large pages save the linker a fifth of its time.
  build_environment: {GLIBC_TUNABLES: glibc.malloc.hugetlb=1}
  dependency_variable: SUNPRO_DEPENDENCIES
  static_library: libstdc++.a
  run: "{folder}/program"
  exception: "^terminate called after throwing an instance of '(.+)'"
  investigate:
    <<: *gcc
    # The parameters make the build a quarter quicker.
    library: >-
      -D_GLIBCXX_ASSERTIONS --param=asan-instrumentation-with-call-threshold=0
      --param=use-after-scope-direct-emission-threshold=0 --param=ggc-min-heapsize=400000
    # AddressSanitizer is linked, to print the stack, but leaves its checks to the other build.
    thorough: >-
      -D_GLIBCXX_DEBUG -fno-sanitize=null -fno-sanitize-address-use-after-scope --param=asan-stack=0
      --param=asan-globals=0 --param=asan-instrument-reads=0 --param=asan-instrument-writes=0
      --param=ggc-min-heapsize=400000
    # These parts of bits/stdc++.h cost each build 0.2 s, even when they are precompiled.
    lean: >-
      -D_GLIBCXX_FILESYSTEM -D_GLIBCXX_FUTURE -D_GLIBCXX_THREAD -D_GLIBCXX_CONDITION_VARIABLE -D_GLIBCXX_STOP_TOKEN
      -D_GLIBCXX_BARRIER -D_GLIBCXX_LATCH -D_GLIBCXX_SEMAPHORE -D_GLIBCXX_BITS_SPECFUN_H
    report: "^terminate called after throwing"
    flush: endl or fflush(stdout) after it
  sample: |
    #include <iostream>
    int main() { long a, b; std::cin >> a >> b; std::cout << a + b << "\n"; }
python: &python
  title: Python
  aliases: [python3, py]
  endings: [.py, .py3]
  imports: python
  tools: ["{python}"]
  package: python3
  build:
    - "{tool}"
    - -ISc
    - |
      import sys
      sys.tracebacklimit = 0
      getattr(sys, "set_int_max_str_digits", int)(0)
      compile(open(sys.argv[1], "rb").read(), sys.argv[1][2:], "exec")
      for name in sys.argv[2:]:
          from importlib.machinery import SourceFileLoader
          sys.dont_write_bytecode = False
          SourceFileLoader("module", name[2:]).get_code("module")
    - "{sources}"
  run: "{tool} {flags} {folder}/{entry}"
  warm: true
  environment: {PYTHONHASHSEED: 0, PYTHONINTMAXSTRDIGITS: 0, PYTHONDONTWRITEBYTECODE: 1}
  exception: '^Traceback \(most recent call last\):\n(?: .*\n)+(\w.*)'
  thread_exception: '^Exception in thread .*:\nTraceback .*\n(?: .*\n)+(\w.*)'
  investigate:
    report: '^Traceback \(most recent call last\):\n(?: .*\n)+(\w.*)'
    frame: '^  File "([^/"].*)", line (\d+)'
    innermost: last
    probe: python
    flush: flush=True
  sample: |
    print(sum(map(int, input().split())))
pypy:
  <<: *python
  title: PyPy
  aliases: [pypy3]
  tools: [pypy3]
  package: pypy3
  reads: [/usr/lib/python3/dist-packages, "{home}/lib/pypy*/*-packages"]
  # By default the nursery follows the size of the processor's cache, which can pass the memory limit.
  environment:
    PYTHONHASHSEED: 0
    PYTHONINTMAXSTRDIGITS: 0
    PYTHONDONTWRITEBYTECODE: 1
    PYPY_GC_NURSERY: 4MB
    PYPY_GC_MAX_DELTA: "{young_mib}MB"
java: &java
  title: Java
  endings: [.java]
  imports: java
  tools: [javac, java]
  package: default-jdk-headless
  version: "{tool} -version"
  oldest: "17"
  reads: [/etc/java*, "{home}/conf"]
  build: >-
    {tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g -J-Xlog:disable
    -J-XX:SharedArchiveFile={prepared}/javac.jsa -encoding UTF-8 -proc:none -d . {flags} {sources}
  # A compiler that is already running takes a tenth of the time. With its smaller stack, it cannot accept
  # deeper nesting than the plain command does, however well its own code has been compiled by then.
  build_several: >-
    {runtime} -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmx512m -Xss256k
    -XX:SharedArchiveFile={prepared}/javac.jsa -cp {prepared}/several Several
  # The JVM starts sooner from an archive of the JDK's classes that the compiler, or a usual program, loads.
  prepare:
    - /bin/sh
    - -ec
    - |
      cat > Usual.java <<'END'
      import java.io.*;
      import java.util.*;
      public class Usual {
          public static void main(String[] args) throws IOException {
              Scanner in = new Scanner("1 2.5 a\n");
              List<Long> list = new ArrayList<>(List.of(in.nextLong(), 2L));
              list.sort((a, b) -> Long.compare(b, a));
              new StringTokenizer(new BufferedReader(new InputStreamReader(System.in)).readLine() + " ").nextToken();
              PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
              out.printf("%.2f %s%n", in.nextDouble(), in.next() + in.nextLine() + list.get(0));
              out.flush();
          }
      }
      END
      "$0" -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g \
        -J-XX:DumpLoadedClassList=javac.list -encoding UTF-8 -proc:none -d . Usual.java
      "$1" -XX:+UseSerialGC -XX:-UsePerfData -Xmx1g -XX:DumpLoadedClassList=java.list Usual
      rm Usual.*
      cat > Several.java <<'END'
      import java.io.*;
      import java.nio.file.*;
      import java.util.*;
      public class Several {
          public static void main(String[] folders) throws IOException {
              for (String folder : folders) {
                  List<String> args = new ArrayList<>(List.of("-encoding", "UTF-8", "-proc:none"));
                  args.addAll(List.of("-cp", folder, "-d", folder));
                  args.addAll(List.of(Files.readString(Path.of(folder + ".sources")).split("\0")));
                  StringWriter said = new StringWriter();
                  if (com.sun.tools.javac.Main.compile(args.toArray(new String[0]), new PrintWriter(said)) == 0)
                      Files.writeString(Path.of(folder + ".built"), said.toString());
              }
          }
      }
      END
      # The runtime of another JDK would bring another compiler.
      if [ "${0%/*}" = "${1%/*}" ]; then "$0" -J-XX:-UsePerfData -J-Xmx1g -d several Several.java; fi
      # Only G1 can put objects in an archive. From Java 20 on, the other collectors load them too.
      for name in javac java; do
        "$1" -XX:+UseG1GC -XX:-UsePerfData -Xmx1g -Xshare:dump \
          -XX:SharedClassListFile=$name.list -XX:SharedArchiveFile=$name.jsa
      done
    - "{tool}"
    - "{runtime}"
  # With the usual thresholds, the JVM compiles a hundred methods that only its own start calls.
  run: >-
    {runtime} -XX:+UseSerialGC -XX:-UsePerfData -Xmx{heap_mib}m -Xms{start_mib}m -Xmn{young_mib}m -Xss{stack_kib}k
    -XX:+ExitOnOutOfMemoryError -XX:+DisplayVMOutputToStderr -Xlog:disable -Dfile.encoding=UTF-8
    -XX:Tier3InvocationThreshold=2500 -XX:Tier3MinInvocationThreshold=2500 -XX:Tier3CompileThreshold=15000
    -XX:SharedArchiveFile={prepared}/java.jsa -Djava.io.tmpdir=. -DONLINE_JUDGE=true
    -cp {jars}{folder}:{folder}/program.jar {main_class}
  # The JVM looks at these parts of the locale alone, but would open them all.
  environment: {LANG: C, LC_CTYPE: C.UTF-8, LC_MESSAGES: C.UTF-8}
  out_of_memory: {status: 3, says: Terminating due to java.lang.OutOfMemoryError}
  exception: '^Exception in thread "[^"]*" (.+)'
  thread_exception: '^Exception in thread "[^"]*" (.+)'
  investigate:
    report: '^Exception in thread "[^"]*"(?: .*\n(?:\t.*\n)*Caused by:)* (.+)'
    status: 1
    frame: '^\tat [\w$.<>]+\((\S+):(\d+)\)'
    probe: jvm
  sample: |
    public class Sum {
        public static void main(String[] args) {
            java.util.Scanner in = new java.util.Scanner(System.in);
            System.out.println(in.nextLong() + in.nextLong());
        }
    }
kotlin:
  <<: *java
  title: Kotlin
  endings: [.kt]
  imports: kotlin
  tools: [kotlinc, java]
  package: kotlin
  oldest: "1.6"
  prepare:
    - /bin/sh
    - -ec
    - |
      echo 'fun main() { println(readLine()!!.split(" ").map { it.toLong() }.sum()) }' > usual.kt
      "$0" -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-Xmx1g -J-Xlog:disable \
        -J-XX:ArchiveClassesAtExit=kotlinc.jsa -include-runtime -d usual.jar usual.kt
      rm usual.*
    - "{tool}"
  build_several: []
  reads: [/etc/java*, "{home}/conf", "{home}/build.txt"]
  build: >-
    {tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-Xmx1g -J-Xlog:disable -J-XX:-PrintWarnings
    -J-XX:SharedArchiveFile={prepared}/kotlinc.jsa -include-runtime -d program.jar {flags} {sources}
  sample: |
    fun main() { println(readLine()!!.split(" ").map { it.toLong() }.sum()) }
javascript:
  title: JavaScript
  aliases: [js, node]
  endings: [.js, .mjs, .cjs]
  headers: [.json]
  imports: javascript
  tools: [node]
  package: nodejs
  build: "{tool} --check ./{entry}"
  run: >-
    {tool} --max-old-space-size={heap_mib} --max-semi-space-size=8 --stack-size={stack_kib}
    {flags} {folder}/{entry}
  build_environment: {OPENSSL_CONF: /dev/null}
  environment: {OPENSSL_CONF: /dev/null}
  out_of_memory: {status: -6, says: JavaScript heap out of memory}
  exception: '^(\w*Error\b.*)\n +at '
  investigate:
    report: '^\S.*:\d+\n.*\n[ \t]*\^*\n\n?(.+)'
    frame: '^(?: +at (?:.* \()?)?(?:file://)?([^()\n]+?):(\d+)(?::\d+\)?(?: \{)?)?$'
  sample: |
    const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
    console.log(a + b);
rust:
  title: Rust
  aliases: [rs]
  endings: [.rs]
  imports: rust
  tools: [rustc]
  package: rustc
  locate: "{tool} --print sysroot"
  build: "{tool} -C opt-level=3 --edition=2021 --crate-name solution -C strip=debuginfo -o program {flags} ./{entry}"
  run: "{folder}/program"
  exception: "^thread '.*' .*(panicked at .*)"
  thread_exception: "^thread '(?!main').*' .*(panicked at .*)"
  investigate:
    report: "^thread '.*' .*panicked at (?:.*:\\d+:\\n)?(.*)"
    frame: ' (\S+):(\d+):\d+'
    status: 101
  sample: |
    fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        println!("{}", line.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>());
    }
go:
  title: Go
  aliases: [golang]
  endings: [.go]
  imports: go
  tools: [go]
  package: golang-go
  reads: ["{home}/src", "{home}/pkg", "{home}/VERSION", "{home}/go.env"]
  build: "{tool} build -buildmode=exe -p 4 -o program {flags} {sources}"
  # Since Go 1.20 the standard library comes as source, so its usual packages are compiled once, into Go's cache.
  prepare:
    - /bin/sh
    - -ec
    - |
      "$0" telemetry off 2>/dev/null || true
      "$0" list -e -export bufio bytes cmp container/heap container/list errors fmt io io/ioutil log maps math \
        math/big math/bits math/rand os reflect regexp slices sort strconv strings time unicode >/dev/null
      rm -f .cache/go-build/trim.txt
    - "{tool}"
  build_environment: {CGO_ENABLED: 0, GO111MODULE: "off", GOTOOLCHAIN: local, GOMAXPROCS: 4}
  run: "{folder}/program"
  environment: {GOMEMLIMIT: "{heap_mib}MiB", GOMAXPROCS: 2}
  exception: "^(panic: .+)"
  investigate:
    report: '^(?:panic|fatal error): (.+)(?=\n(?:.*\n){0,30}goroutine \d)'
    frame: '^\t(.+):(\d+)'
  sample: |
    package main
    import "fmt"
    func main() { var a, b int64; fmt.Scan(&a, &b); fmt.Println(a + b) }
