"""Pure functions over arrays: metrics, intervals, tests, calibration and cascades."""
