import pytest

from tests.ratings.forecast.clubs import club

pytest.importorskip("openskill")
pytest.importorskip("trueskill")

from benchmarks.forecast import main


def test_a_folder_of_logs_gives_a_table(tmp_path, capsys):
    for seed, name in enumerate(["north", "south"]):
        rows = [
            f"{number},2024-01-01,Azul,P{player},{score}"
            for number, session in enumerate(club(30, step=0.6, seed=seed))
            for [player], score in zip(session.sides, session.points)
        ]
        (tmp_path / f"{name}.csv").write_text("\n".join(["session,played_at,game,player,score", *rows]))
    main([str(tmp_path), "--fit"])
    lines = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()]
    table = {name: cells for name, *cells in lines}
    assert table["Log"][-1] == "forecast, log left out"
    assert all(float(gain) > 0 for gain in table["north"] + table["south"])


def test_an_empty_folder_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main([str(tmp_path)])
    assert "at least one .csv log" in capsys.readouterr().err
