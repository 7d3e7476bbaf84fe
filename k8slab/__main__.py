import sys

from k8slab.cli.main import main

sys.exit(main())
