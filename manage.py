#!/usr/bin/env python3
from clubsite.cli import main

if __name__ == "__main__":
    main()
