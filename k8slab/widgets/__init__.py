"""Controls, wired to a view.

explorer.py  `explore`, which calls the view again whenever a control changes
controls.py  the ipywidget for each description of a control
page.py      what the view returns, as HTML and as plain text
"""
