"""`k8slab grade`. Start at `grade`, which calls the rest in order:

- `hand_ins` opens the files, `senders` says who handed each one in, and `verdicts` marks it;
- `settling` decides which hand-in counts for each student, and `record` keeps every result that ever did;
- `gradebook` joins those results with the teacher's `overrides`;
- `feedback`, `upload`, `written` and `chart` follow from the gradebook, and `outputs` writes them all.
"""
