"""What anyone can do in a market, each step a transaction of its own. `market.Market` is the way in."""
