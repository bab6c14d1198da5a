"""`python -m pairspec`."""

from pairspec.cli.main import main

main()
