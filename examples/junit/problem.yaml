# JUnit 5 from Debian's package junit5. A course would keep this jar in the problem's folder.
title: A counter with a ceiling
libraries: [/usr/share/java/junit-platform-console-standalone.jar]
tests: [CountingTest.java, ResetTest.java]
samples: [CountingTest]
groups:
  counting: {cases: CountingTest, points: 70, scoring: each}
  reset: {cases: ResetTest, points: 30}
reference: Counter.java
solutions:
  half_written/Counter.java: {verdict: WA, score: 70}
