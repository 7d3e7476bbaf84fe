from .classroom.answers.checker import assigned as assigned
from .classroom.learner import exercise as exercise
from .classroom.learner import progress as progress
from .classroom.problem import Explain as Explain
from .classroom.problem import Mistake as Mistake
from .classroom.problem import Predict as Predict
from .classroom.registry import new_exercise as new_exercise
from .cluster.cluster import Cluster as Cluster
from .cluster.loading import load as load
from .cluster.loading import scenario as scenario
from .cluster.questions.without_cluster import formula as formula
from .cluster.questions.without_cluster import kill as kill
from .cluster.questions.without_cluster import profile as profile
from .cluster.questions.without_cluster import qos_class as qos_class
from .cluster.questions.without_cluster import requests as requests
from .cluster.questions.without_cluster import sandbox as sandbox
from .conformance.verification import verify as verify
from .core.cgroups.throttling import throttling as throttling
from .core.namespaces.joining import start_order as start_order
from .manifests.build import node as node
from .manifests.build import pod as pod
from .objects.quantity import Quantity as Quantity
from .support.errors import InputError as InputError
from .views.source import source as source
from .views.verbs import graph as graph
from .views.verbs import plot as plot
from .views.verbs import table as table
from .widgets.explorer import explore as explore

__version__: str
__all__: list[str]
