"""Posts tickets to the production form while its parts are killed. See docs/measurements.md."""
