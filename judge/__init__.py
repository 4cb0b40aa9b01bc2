"""An online-judge style batch grader and test harness."""
