"""The files that an experiment writes under a run's folder."""

FIGURE_ENDINGS = ("pdf", "png", "csv")
TABLE_ENDINGS = ("csv", "tex", "md")


def figure_names(view: dict) -> list[str]:
    if view["show"] == "table":
        return [f"{view['name']}_{kind}" for kind in ("ranks", "time", "paper")]
    return [view["name"]]


def table_names(view: dict) -> list[str]:
    return [view["name"]] if view["show"] in ("table", "theta_estimation", "bars") else []


def output_files(view: dict, folder: str) -> list[str]:
    return [f"{folder}/{name}.{end}" for name in table_names(view) for end in TABLE_ENDINGS] + [
        f"{folder}/figures/{name}.{end}" for name in figure_names(view) for end in FIGURE_ENDINGS
    ]
