#!/usr/bin/env python
from natuke_web.cli import main

if __name__ == "__main__":
    main()
