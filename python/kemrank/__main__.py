import sys

from kemrank.cli.main import main

sys.exit(main())
