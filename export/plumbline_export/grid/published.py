"""The figures of Donghao Li's thesis (JAIST, 2026), in percent, from Llama-3.1-8B-Instruct and whole data sets."""

# Our tables, and the thesis's data set that each is or stands in for.
STANDS_FOR = {"babe": "BABE", "basil": "BASIL", "allsides": "FlipBias", "hyperpartisan": "MFC"}
METHODS = ("IndiVec", "FT_BERT", "IndiVec (CL)", "Single", "Double")
# Tables 4.7, 4.8, 4.14 and 4.15. By training and test set: F1, then macro-F1, of each of METHODS.
SCORES = {
    ("FlipBias", "BABE"): ((59.5, 65.6, 61.0, 66.4, 67.8), (58.0, 32.8, 57.9, 59.4, 64.0)),
    ("MFC", "BABE"): ((61.5, 61.9, 58.8, 61.0, 60.3), (59.4, 36.7, 58.1, 55.0, 53.5)),
    ("FlipBias", "BASIL"): ((32.4, 33.8, 32.4, 33.7, 35.7), (47.2, 16.9, 47.2, 46.6, 50.7)),
    ("MFC", "BASIL"): ((31.6, 34.1, 32.7, 35.7, 35.3), (49.2, 31.7, 50.5, 51.0, 50.1)),
    ("BABE", "FlipBias"): ((65.0, 54.0, 70.2, 69.7, 68.4), (48.5, 47.4, 49.2, 50.2, 49.9)),
    ("BASIL", "FlipBias"): ((54.7, 58.3, 69.6, 68.8, 68.2), (44.5, 49.0, 49.2, 50.0, 49.9)),
    ("BABE", "MFC"): ((62.1, 48.3, 70.0, 72.5, 70.4), (43.3, 37.1, 46.9, 47.4, 46.7)),
    ("BASIL", "MFC"): ((42.0, 30.1, 69.6, 71.4, 69.3), (33.2, 28.7, 46.6, 47.4, 46.3)),
}
# Tables 4.9 and 4.16, by test set.
ZERO_SHOT_F1 = {"BABE": 73.2, "BASIL": 42.7, "FlipBias": 61.0, "MFC": 64.9}
# Tables 4.5 and 4.6: macro-F1 of Single, always expanding, at τ = 0.2 to 0.5, and never.
SWEEP = {
    ("FlipBias", "BABE"): (55.2, 56.3, 60.0, 58.7, 55.3, 56.2),
    ("MFC", "BABE"): (57.9, 58.5, 59.7, 60.5, 58.7, 58.6),
    ("FlipBias", "BASIL"): (43.0, 43.2, 45.4, 47.1, 45.8, 44.8),
    ("MFC", "BASIL"): (45.1, 46.3, 48.3, 49.5, 48.8, 48.6),
}
# Tables 4.3 and 4.4: all sentences, and those expanded at τ = 0.2 to 0.7.
EXPANDED = {"BABE": (5374, (3496, 2929, 2239, 1266, 611, 171)), "BASIL": (7984, (7504, 6214, 4248, 2259, 829, 204))}
# Table 4.18: the range over its four groups of articles.
COMPRESSION = (38.1, 61.3)


def pair(train: str, test: str) -> tuple[str, str]:
    return STANDS_FOR.get(train, ""), STANDS_FOR.get(test, "")


def scores(train: str, test: str, method: str) -> tuple[float | None, float | None]:
    """F1 and macro-F1, where the thesis gives them."""
    if method == "Zero-shot":
        return ZERO_SHOT_F1.get(STANDS_FOR.get(test, "")), None
    if not (found := SCORES.get(pair(train, test))):
        return None, None
    return found[0][METHODS.index(method)], found[1][METHODS.index(method)]
