# SPDX-License-Identifier: MIT
"""Losses, and the optimizer that minimises them. Read losses.py first, and then optimizer.py."""
