#!/usr/bin/env python3
from triage.cli import main

if __name__ == "__main__":
    main()
