"""The English words that say nothing of what a sentence is about."""

_WORDS = """
a about also an and any are as at be been being both but by can could did do does each for from had has have
he her his how i if in into is it its itself may might must of on or our over per shall she should so some
such than that the their them then there these they this those through to under up us very was we were what
when where which while who whose will with within would you your not no never cannot none nor neither
"""
STOP_WORDS = frozenset(_WORDS.split())
