"""What every search by words shares."""

GRAMMAR = frozenset(
    """a about after again all also an and another any are as at be been before being both but by can could did
    do does each else for from has have how i if in into is it its just me my no not of on or other our own s
    should so some such t than that the their them then there these they this those to up us was we were what
    when where whether which while who whose why will with would you your""".split()
)
"""English words that never say what a question is about."""
