"""Judging a case, a solution and a batch: referees, the scheduler, the result cache and Dask."""
