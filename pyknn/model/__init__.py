# SPDX-License-Identifier: MIT
"""From a table to a model: choose and encode the features, then fit, explain, save and export."""
