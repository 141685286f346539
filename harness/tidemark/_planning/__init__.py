"""Foresees what a run or a full refresh would do."""
