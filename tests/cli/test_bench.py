from edge_tracker.cli import bench
from edge_tracker.cli.main import main


def test_bench_needs_no_data_and_gives_a_cost_for_each_scene(capsys, monkeypatch):
    monkeypatch.setattr(bench, "SECONDS", 1)
    assert main(["bench"]) == 0
    out = capsys.readouterr().out
    for row in out.splitlines()[1:4]:
        mean, slowest = map(float, row.split()[-3:-1])
        assert 0 < mean <= slowest
    assert "Detector: cascades" in out
