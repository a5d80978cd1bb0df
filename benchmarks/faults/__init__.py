"""Posts tickets to the production form while its parts are killed. See docs/faults.md."""
