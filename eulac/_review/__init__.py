"""The page on which people read a scan and decide: as one offline file, or served for a monitor.

``report`` and ``monitored`` give the same content, and ``static/`` is the one front end for both.
"""
