"""What networkx is told about the backend ``clustertree``.

Every ``import networkx`` loads this module, so it stands outside the package and
imports nothing.
"""


def get_info() -> dict[str, object]:
    notes = {"additional_docs": "The law is the same, but a seed gives another graph."}
    names = "barabasi_albert_graph", "gn_graph", "gnr_graph"
    return {
        "backend_name": "clustertree",
        "project": "nx_clustertree",
        "package": "nx_clustertree",
        "short_summary": "Fast generators of growing graphs.",
        "functions": dict.fromkeys(names, notes),
    }
