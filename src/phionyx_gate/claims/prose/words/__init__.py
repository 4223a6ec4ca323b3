"""The words that the grammar knows. Words in capitals are the classes that `tokens.py` assigns."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
