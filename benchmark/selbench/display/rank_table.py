"""The table of tests over several data sets."""

from selbench.analysis import demsar
from selbench.analysis.ranking import FEWEST_DATASETS, Ranking
from selbench.api.blocks import Cell, Table
from selbench.api.errors import listing
from selbench.display.formatting import EMPTY, counted, number_cell, p_text


def ranking_table(ranking: Ranking) -> Table:
    scores, control = ranking.scores, ranking.control
    n, k = scores.shape
    columns = {"method": list(map(Cell, ranking.methods))}
    if n:
        columns["mean rank"] = [number_cell(rank, 2) for rank in demsar.mean_ranks(scores).tolist()]
    if n and control is not None:
        records = [demsar.win_tie_loss(scores[:, j] - scores[:, control]) for j in range(k)]
        columns[f"higher/equal/lower than {ranking.methods[control]}"] = [
            EMPTY if j == control else Cell("/".join(map(str, record)), record[0] - record[2])
            for j, record in enumerate(records)
        ]
    if ranking.testable and k > 2 and control is not None:
        adjusted = demsar.holm_against_control(scores, control).tolist()
        columns["Holm p"] = [EMPTY if p != p else Cell(p_text(p), p) for p in adjusted]
    notes = [_test_line(ranking)]
    if ranking.averaged_over:
        notes.append(f"A data set is one block, averaged over {listing(ranking.averaged_over)}.")
    notes += [f"Left out {name}: {reason}." for name, reason in ranking.left_out.items()]
    rows = list(zip(*columns.values(), strict=True))
    return Table(f"Over {counted(n, 'data set')}", list(columns), rows, notes)


def _test_line(ranking: Ranking) -> str:
    scores = ranking.scores
    n, k = scores.shape
    if not ranking.testable:
        return f"Too few data sets for a test: it takes {FEWEST_DATASETS}."
    if k == 2:
        signed = demsar.wilcoxon_test(scores[:, 1] - scores[:, 0])
        return (
            f"Wilcoxon signed ranks, {ranking.methods[1]} against {ranking.methods[0]}: "
            f"R+ {signed.plus:g}, R- {signed.minus:g}, p {p_text(signed.p)}."
        )
    found, gap = demsar.friedman_test(scores), demsar.critical_difference(n, k)
    return (
        f"Friedman chi-square {found.chi2:.2f}, Iman-Davenport F {found.f:.2f}, "
        f"p {p_text(found.p)}; Nemenyi's critical difference at 5% is {gap:.2f}."
    )
