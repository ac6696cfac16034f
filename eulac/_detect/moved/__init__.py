"""The detector for known classes that have moved between the samples.

It assumes that a known class moves less than the distance between classes and leaves a hole
where it was, whereas a new class only adds rows.
"""
