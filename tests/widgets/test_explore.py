import pytest

import k8slab


def test_controls_buttons_and_reset():
    def view(pressed, size=4, mode="b", flag=False):
        return f"{size} {mode} {flag} {pressed}"

    widget = k8slab.explore(view, buttons=["Go"], size=(0, 9), mode=["a", "b"], flag=False)
    widget.controls["size"].value, widget.controls["flag"].value = 9, True
    widget.buttons["Go"].click()
    assert widget.text == "9 b True ['Go']"
    widget.buttons["Reset"].click()
    assert (widget.text, widget.controls["size"].value) == ("4 b False []", 4)


def test_bad_input_and_warnings_are_shown_as_text():
    widget = k8slab.explore(lambda memory: k8slab.requests(k8slab.pod("p", requests={"memory": memory})), memory="400m")
    assert "Did you mean 400Mi?" in widget.text
    widget.controls["memory"].value = "<img src=x>"
    assert "is not a quantity" in widget.text
    assert "<img" not in widget._pane.value


def test_a_fault_in_the_view_is_shown_and_raised():
    widget = k8slab.explore(lambda n=1: 1 / n, n=(0, 1))
    with pytest.raises(ZeroDivisionError):
        widget.controls["n"].value = 0
    assert "ZeroDivisionError" in widget._pane.value
