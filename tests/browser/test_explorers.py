import pytest
from playwright.sync_api import expect


def test_the_tour(lab):
    with lab.notebook("w = ot.DefinitionsTour(); w") as notebook:
        view = notebook.view()
        verdicts = view.root.locator(".beside")
        view.click("points", 3, 4)
        view.click("points", 9, 5)
        expect(view.whole.get_by_label("q", exact=True)).to_have_value("G")
        stages = {
            "neighbourhood": "No: their distance is 6.08",
            "roles": "It is a border point: E and H",
            "directly reachable": "No: B is core, but",
            "reachable": "Yes: along B → D → E → G",
            "connected": "reaches both",
            "cluster": "clusters 0 and 1 share",
        }
        for number, (stage, text) in enumerate(stages.items()):
            view.whole.locator(".widget-toggle-button").get_by_text(stage, exact=True).click()
            view.shows_step(number)
            expect(verdicts).to_contain_text(text)
            assert view.whole.bounding_box()["height"] <= 600
        view.drag("points", (13, 4), (10, 6))
        expect(verdicts).to_contain_text("G is a core point of cluster 0")
        assert notebook.value("np.asarray(w.points)[9].tolist(), w.p, w.q") == ([10, 6], 1, 6)
        view.keys("ArrowUp")
        assert notebook.value("np.asarray(w.points)[6].tolist()") == [9, 5.1]
        view.whole.get_by_label("p", exact=True).select_option("A")
        view.press("Swap")
        expect(verdicts).to_contain_text("Is G labelled with the cluster of A?")
        view.slider("MinPts").press("ArrowRight")
        view.slider("ε").press("ArrowLeft")
        expect(verdicts).to_contain_text("ε = 2.4, MinPts = 5")
        assert notebook.value("w.run.eps, w.run.min_pts, w.stage") == (2.4, 5, "cluster")


def test_the_distance_explorer(lab):
    code = "w = ot.DistanceExplorer(ot.optics(ot.datasets.eight_points(), 4, 4), 'A', 'B'); w"
    with lab.notebook(code) as notebook:
        view = notebook.view()
        winner = view.root.locator(".lit").first
        expect(winner).to_have_text("core distance of A")
        view.press("Swap")
        expect(view.caption).to_contain_text("A from B is max(2, 2) = 2")
        view.drag("points", (1, 1), (0, 1))
        expect(winner).to_have_text("distance from B to A")
        assert notebook.value("w.reachability, w.core_distance") == (3, 2)
        view.click("points", 8, 6)
        expect(view.caption).to_contain_text("H has 2 points within ε = 4")
        expect(view.caption).to_contain_text("undefined")
        view.slider("ε").press("End")
        expect(view.caption).to_contain_text("A from H is max(")


def test_the_parameter_explorer(lab):
    code = "X = np.random.default_rng(0).normal(size=(3000, 2)) + [[0, 0], [9, 0]] * 1500\n"
    with lab.notebook(code + "w = ot.ParameterExplorer(ot.dbscan(X, 0.1)); w") as notebook:
        view = notebook.view()
        scores, box = view.root.locator(".below"), view.whole.get_by_label("ε", exact=True)
        view.drag("plot", (1500, 0.1), (1500, 0.5), release=False)
        expect(view.caption).to_contain_text("2 clusters")
        expect(scores).to_contain_text("…")
        view.page.mouse.up()
        expect(scores).to_contain_text("a sample of 2,000 points")
        eps = notebook.value("w.eps")
        assert eps == pytest.approx(0.5, abs=0.01)
        expect(box).to_have_value(str(eps))
        view.keys("ArrowDown")
        assert notebook.value("w.run.eps") < eps
        box.fill("7")
        box.press("Enter")
        expect(scores).to_contain_text("undefined")
        view.slider("MinPts").press("ArrowLeft")
        expect(view.caption).to_contain_text("ε = 7, MinPts = 4")
        box.fill("-1")
        box.press("Enter")
        expect(view.root.get_by_role("alert")).to_contain_text("0 or more")
        expect(box).to_have_value("7")


def test_the_reachability_explorer(lab):
    code = "run = ot.optics(ot.datasets.nested(), min_pts=10)\n"
    with lab.notebook(code + "w = ot.ReachabilityExplorer(run, cut=0.4); w") as notebook:
        view = notebook.view()
        below = view.root.locator(".below")
        assert view.whole.bounding_box()["height"] <= 600
        view.drag("plot", (100, 0.4), (100, 2))
        expect(view.caption).to_contain_text("2 clusters and 0 noise points")
        assert notebook.value("w.run is run and np.array_equal(w.labels, run.cut(w.cut))")
        view.keys(*["Shift+ArrowUp"] * 3)
        expect(view.caption).to_contain_text("1 cluster and")

        view.hover("plot", 280, 1)
        expect(below).to_contain_text("position 280")
        lit = view.pixels()
        view.hover("points", *notebook.value("np.asarray(run.points)[run.ordering[280]].tolist()"))
        assert view.pixels() == lit
        view.drag("plot", (90, 1), (140, 1))
        expect(below).to_contain_text("Selected: positions 90 to 140, 51 points")
        assert notebook.value("w.selected == run.ordering[90:141].tolist()")
        view.keys("Escape", "ArrowRight", "Shift+ArrowRight")
        expect(below).to_contain_text("Selected: positions 0 to 2")

        plain, frame = view.pixels(), view.root.get_attribute("data-frame")
        view.whole.get_by_label("predecessor links").check()
        expect(view.root).not_to_have_attribute("data-frame", frame)
        assert view.pixels() != plain

        view.whole.locator(".widget-toggle-button", has_text="ξ").click()
        expect(view.caption).to_contain_text("6 valleys; the leaves give 4 clusters")
        view.click("plot", 340, -0.16)
        expect(below).to_contain_text("Selected: positions 280 to 399")
        view.slider("min_size").press("ArrowRight")
        view.slider("ξ").press("ArrowRight")
        expect(view.caption).to_contain_text("ξ = 0.02, min_size = 2")
        view.slider("MinPts").press("ArrowLeft")
        view.slider("ε").press("ArrowLeft")
        expect(view.caption).to_contain_text("ε = 10, MinPts = 9")
        assert notebook.value("w.tree.xi, w.tree.min_size, w.run.min_pts") == (0.02, 2, 9)


def test_a_drawing_survives_a_restart(lab):
    with lab.notebook("w = ot.PointEditor(min_pts=2); w") as notebook:
        view = notebook.view()

        def drawn():
            return notebook.value("np.asarray(w.points).tolist()")

        for place in ((1, 1), (2, 1), (7, 7)):
            view.click("points", *place)
        view.drag("points", (7, 7), (5, 5))
        view.hover("plot", 2, 0.5)
        expect(view.root.locator(".below")).to_contain_text("#2 at (5, 5): reachability 5")
        view.click("points", 1, 1, button="right")
        assert drawn() == [[2, 1], [5, 5]]
        view.press("Clear")
        expect(view.caption).to_contain_text("The board is empty")
        for _ in range(3):
            view.press("Undo")
        expect(view.caption).to_contain_text("3 points")
        view.slider("MinPts").press("ArrowRight")
        expect(view.caption).to_contain_text("MinPts = 3")
        assert drawn() == [[1, 1], [2, 1], [7, 7]]
        view.keys("ArrowRight", "Enter", "Shift+ArrowUp", "ArrowUp", "ArrowUp", "Enter", "Delete")
        assert drawn() == [[1, 1], [2, 1], [7, 7], [5.5, 5.1]]
        view.whole.get_by_label("File").fill("mine.csv")
        view.press("Save")
        expect(view.caption).to_contain_text("Saved as mine.csv")
    with lab.notebook("w = ot.PointEditor(ot.load_points('mine.csv')); w") as notebook:
        assert drawn() == [[1, 1], [2, 1], [7, 7], [5.5, 5.1]]
