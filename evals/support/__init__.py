"""What several evals share: readers of data sets, made-up memories and a timed companion."""
