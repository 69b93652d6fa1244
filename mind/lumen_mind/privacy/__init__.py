"""What the user asks Echo not to keep."""

from lumen_mind.privacy.offer import Offer, accept_offer, decline_offer, make_offer

__all__ = ["Offer", "accept_offer", "decline_offer", "make_offer"]
