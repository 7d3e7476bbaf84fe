from k8slab.cli.main import run

run()
