"""Every measure's name, phrases and examples."""

from stock_price_chat.measures.measure import PRICES, measure

measure(
    "close",
    "series",
    "the close; of a range, the last",
    phrases="close, closes, closing, closed, closings, closing price|prices|level|value|basis, finish, finished, finishing, settle, settled, settlement, eod, end of day, end of the day, end of trading, end|ended the day|session, closing bell, final price, ending price, last print, when the market|markets closed, close of business|trading|play, close|closed out, unadjusted close|price, raw close|price",
    examples=("What did IBM close at on 3 March 2011?",),
)
measure(
    "open",
    "series",
    "the open; of a range, the first",
    phrases="open, opens, opening, opened, opening bell|price|prices, start|started|begin|began the day|session|trading|morning, when the market|markets opened, when trading opened|began|started, starting price, first trade|print, kick|kicked off, out of the gate, start of trading, start|beginning of the day|session",
    examples=("Where did IBM open on 3 March 2011?",),
)
measure(
    "high",
    "series",
    "the intraday high",
    phrases="high, highs, hod, high of the day, day s high, day|session|intraday high",
    examples=("IBM's high in March 2011",),
)
measure(
    "low",
    "series",
    "the intraday low",
    phrases="low, lows, lod, low of the day, day s low, day|session|intraday low",
    examples=("IBM's low in March 2011",),
)
measure(
    "adjusted_close",
    "series",
    "adjusted for splits and dividends",
    phrases="adjusted|adj close|closes|closing|price|prices, adjusted closing price|prices, dividend adjusted, dividend adjusted close|price, adjusted for dividends, adjusted for dividends and splits, adjusted for splits and dividends, dividends and splits, splits and dividends adjusted",
    absorbs=("close",),
    examples=("IBM's adjusted close on 3 March 2011",),
)
measure(
    "midpoint",
    "series",
    "the mean of a day's high and low",
    phrases="midpoint, mid price|point, average|mean of the high and low, average|mean of the high and the low, average|mean of high and low, average|mean of the day s high and low, high low average|mean, average|mean of the highest and lowest",
    examples=("IBM's midpoint on 3 March 2011",),
)
measure(
    "volume",
    "series",
    "shares traded; of a range, the total",
    phrases="volume, volumes, vol, turnover, trading|share|traded volume|volumes|activity, change|changed|changing|exchanged hands, shares were|got|was|are traded|exchanged, shares|units|contracts traded|trade, how heavily|actively|heavy|active|busy, heavily|actively traded, how liquid",
    shorthands={
        "busiest, heaviest, most active|traded, most heavily|actively traded, heaviest|busiest trading": {
            "stat": "highest"
        },
        "quietest, lightest, least active|traded, slowest|quietest|lightest trading": {
            "stat": "lowest"
        },
        "adv, adtv": {"stat": "average"},
    },
    examples=("IBM's volume on 3 March 2011",),
)
measure(
    "dollar_volume",
    "series",
    "volume times the close",
    phrases="dollar volume|turnover, traded value, value traded, notional volume",
    examples=("IBM's dollar volume on 3 March 2011",),
)
measure(
    "dividend",
    "series",
    "the latest a share; of a range, the sum; of a holding, the income",
    phrases="dividend, dividends, div, divs, divi, divvy, payout, payouts, distribution, distributions, pay|pays|paid out, quarterly|cash|regular dividend|payout|div, ex dividend|div, ex dividend|div date|dates, go|went|goes ex, pay|pays|paid shareholders|investors, pay|pays|paid its|their|to shareholders|investors|holders, dps, dividend payment|payments|check|cheque|income, pay|pays|paid per share, distribute, distributed",
    examples=("IBM's dividends in 2011",),
)
measure(
    "annual_dividend",
    "series",
    "the last 12 months' dividends",
    phrases="annual|yearly|annualised|annualized|ttm|trailing dividend|payout|div, dividend rate, trailing 12|twelve month|months dividend|dividends",
    absorbs=("dividend",),
    examples=("IBM's annual dividend",),
)
measure(
    "yield",
    "series",
    "those over the close",
    phrases="yield, yields, yielding, dividend|div|distribution|trailing|ttm yield|yields, trailing|ttm dividend yield, trailing 12|twelve month|months yield, trailing 12|twelve month|months dividend yield, as a percent|percentage of the|its price, as a percent|percentage of the|its share|stock price",
    absorbs=("dividend", "annual_dividend", "return"),
    examples=("IBM's dividend yield",),
)
measure(
    "split",
    "series",
    "the latest ratio, and those before",
    phrases="split, splits, splitting, reverse|stock|share split|splits, split ratio",
    examples=("When did Apple split?",),
)
measure(
    "market_cap",
    "series",
    "the close times all classes of share",
    phrases="market|mkt cap|caps|capitalization|capitalisation|capitalizations|capitalisations|value|values|valuation|worth, marketcap, mcap, mktcap, cap, capitalization, capitalisation, valuation, valuations, whole|entire company|business, company worth|value|valued, more|most valuable, how valuable, equity value, company size",
    examples=("IBM's market cap",),
)
measure(
    "investment",
    "series",
    "what a holding is worth, with its profit",
    phrases="investment value, portfolio|position|holding value, value of my|the investment|portfolio|position|holding",
    examples=("What would $500 invested in IBM on 3 March 2011 be worth?",),
)
measure(
    "cost_basis",
    "series",
    "what a holding cost",
    phrases="cost|tax basis, basis, book cost, purchase|acquisition|total cost, average cost",
    examples=("Cost basis of 25 IBM shares bought on 3 March 2011",),
)
measure(
    "shares_held",
    "series",
    "the shares that a holding has become, or that a sum buys",
    phrases="how many do|would|will i|we have|own|hold|get, how many shares|coins|units do|would|will|did i|we have|own|hold|get, can|could i|we buy|afford|get, would|will|does it|that buy, share count after, whole shares",
    absorbs=("count", "split"),
    examples=("I bought 25 Apple shares on 3 March 2004. How many shares do I have?",),
)
for name, meaning, phrases, example in (
    (
        "pe",
        "price over trailing earnings",
        "pe, p e, pe|earnings ratio|multiple, p e ratio|multiple, price to earnings, price to earnings ratio|multiple, price earnings, price earnings ratio, trailing pe, trailing p e, times earnings",
        "IBM's P/E",
    ),
    (
        "forward_pe",
        "price over expected earnings",
        "forward|fwd pe, forward|fwd p e, forward|fwd pe ratio, forward|fwd p e ratio, forward price to earnings, forward multiple",
        "IBM's forward P/E",
    ),
    (
        "eps",
        "earnings a share",
        "eps, earnings|profit|loss per|a share, diluted|trailing|ttm eps, earn|earned per|a share",
        "IBM's EPS",
    ),
    (
        "revenue",
        "by quarter or year",
        "revenue, revenues, sales, top line, total|net revenue|sales",
        "IBM's revenue",
    ),
    (
        "net_income",
        "by quarter or year",
        "net income|profit|profits|earnings|loss, bottom line, earnings, company profit|profits, how profitable",
        "IBM's net income",
    ),
    (
        "shares_outstanding",
        "the share count",
        "shares outstanding, outstanding shares, share count, shares in issue, shares are outstanding|there",
        "IBM's shares outstanding",
    ),
    (
        "earnings_date",
        "the next report",
        "earnings date|day|call|release|report|announcement, next earnings, next earnings date|call|report|release, report|reports|reporting|announce|announces earnings|results, report next, next report|results",
        "IBM's next earnings date",
    ),
    (
        "price_target",
        "analysts' targets",
        "price target|targets, target price|prices, analyst|analysts|consensus target|targets, analyst|analysts|consensus price target|targets, analysts s target|targets",
        "IBM's price target",
    ),
):
    measure(
        name,
        "series",
        meaning,
        phrases=phrases,
        examples=(example,),
        absorbs={"price_target": ("average",), "shares_outstanding": ("count",)}.get(name, ()),
    )

measure(
    "return",
    "derive",
    "the change in percent",
    phrases="return, returns, returned, performance, perform, performed, performing, perf, performer, performers, growth, grow, grew, grown, roi, fare, fared, faring, percent, percentage, pct, %, per cent, percent|percentage|pct|% change|return, rate of return, change, changed, changes, chg, react, reacted, hold|held|holding up",
    shorthands={
        "up, gain, gains, gained, gaining, gainer, rise, rises, rose, risen, rising, climb, climbed, jump, jumps, jumped, increase, increased, rally, rallied, surge, surged, soar, soared, pop, popped, spike, spiked, rebound, rebounded, bounce, bounced, appreciate, appreciated, appreciation, green, positive, winning, advance, advanced, skyrocketed, run|ran|shot up": {
            "direction": "up"
        },
        "down, lose, lost, loss, losses, losing, loser, fall, falls, fell, fallen, falling, drop, drops, dropped, dropping, decrease, decreased, decline, declines, declined, plunge, plunged, crash, crashed, tank, tanked, dip, dipped, slide, slid, sink, sank, sunk, tumble, tumbled, slump, slumped, plummet, plummeted, shed, slip, slipped, sell|sold off, selloff, red, negative, depreciate, depreciated, collapse, collapsed, cratered": {
            "direction": "down"
        },
        "move, moves, moved, movement, swing, swings, swung, either way|direction, in either direction, up or down": {
            "direction": "either"
        },
        "total return|returns, total shareholder|stockholder return|returns, tsr": {
            "dividends": "reinvested"
        },
        "price return|returns|appreciation, capital gain|gains|appreciation|growth": {
            "dividends": "excluded"
        },
    },
    takes=("step", "direction"),
    examples=("IBM's return in 2011", "IBM's total return since 2010"),
)
measure(
    "change",
    "derive",
    "the change in money or points",
    phrases="points, point, pts, how many points|dollars, dollar|point|points|absolute|net change|gain|loss|move|drop|terms|amount, dollars per|a share, in dollar|money|absolute terms, profit, profits, p & l, pnl, profit or|and loss, unrealised|unrealized gain|gains|loss",
    takes=("step", "direction"),
    absorbs=("return",),
    examples=("IBM's dollar change in 2011",),
)
measure(
    "intraday_return",
    "derive",
    "from the open to the close",
    phrases="open to close, open to the close, from|between the open to|and the close, from|between open to|and close, intraday return|move|change|gain|loss",
    accepts=("close",),
    takes=("direction",),
    absorbs=("return",),
    examples=("IBM's open to close move on 3 March 2011",),
)
measure(
    "gap",
    "derive",
    "from the close before to the open",
    phrases="gap, gaps, gapped, opening|overnight gap|gaps, overnight move|return|change",
    accepts=("close",),
    takes=("direction",),
    absorbs=("return", "open"),
    examples=("IBM's opening gap on 3 March 2011",),
)
measure(
    "moving_average",
    "derive",
    "of N trading days, 50 unless named",
    phrases="moving|rolling average|averages|avg|mean, simple moving average|averages, sma, ma, dma",
    takes=("lengths",),
    absorbs=("average",),
    examples=("IBM's 100-day moving average",),
)
measure(
    "ema",
    "derive",
    "the exponential one",
    phrases="ema, exponential moving average|averages, exponential average|ma, ewma",
    takes=("lengths",),
    absorbs=("average", "moving_average"),
    examples=("IBM's 20-day EMA",),
)
measure(
    "rsi",
    "derive",
    "Wilder's, of 14 days",
    phrases="rsi, relative strength index, relative strength, overbought, oversold, overbought or oversold",
    accepts=PRICES,
    takes=("lengths",),
    examples=("IBM's RSI",),
)
measure(
    "macd",
    "derive",
    "of 12, 26 and 9 days",
    phrases="macd, macd line|signal|histogram, signal line, moving average convergence divergence",
    accepts=PRICES,
    takes=("lengths",),
    examples=("IBM's MACD",),
)

measure(
    "highest",
    "stat",
    "the highest, with its day",
    phrases="highest, peak, peaked, max, maximum, top, topped, top|topped out, ath, record, record high|price, all time high, high point, high water mark, most expensive, priciest, biggest, largest, greatest, most, the most, best, strongest, steepest, sharpest",
    shorthands={
        "closing high|peak, record close, record closing high|price, high close": {
            "series": "close"
        }
    },
    takes=("limit",),
    undated="all",
    examples=("IBM's highest close in 2011", "IBM's best month in 2011"),
)
measure(
    "lowest",
    "stat",
    "the lowest, with its day",
    phrases="lowest, bottom, bottomed, bottom|bottomed out, min, minimum, trough, atl, record low, all time low, low point, cheapest, nadir, rock bottom, least, the least, worst, weakest",
    shorthands={"closing low, record closing low, low close": {"series": "close"}},
    takes=("limit",),
    undated="all",
    examples=("IBM's lowest close in 2011", "IBM's worst day in 2011"),
)
measure(
    "range",
    "stat",
    "the low and the high",
    phrases="range, trading|price range, ranged",
    examples=("IBM's trading range in 2011",),
)
measure(
    "ohlc",
    "stat",
    "open, high, low, close and volume",
    phrases="ohlc, ohlcv, candle, open high low close, open high low and close",
    accepts=("close",),
    examples=("IBM's OHLC on 3 March 2011",),
)
measure(
    "average",
    "stat",
    "the mean",
    phrases="average, avg, mean, averaged, averaging, averages, on average, typical, typically, usually, normally",
    undated="ask",
    examples=("IBM's average close in 2011", "IBM's average volume in 2011"),
)
measure(
    "median",
    "stat",
    "the median",
    phrases="median",
    undated="ask",
    examples=("IBM's median close in 2011",),
)
measure(
    "history",
    "stat",
    "every row",
    phrases="history, chart, charts, graph, plot, table, list, trend, day by day, time series, trajectory, timeline, price action|history|path|data, historical data|prices, candles, csv, visualize, visualise, over time, daily bars",
    takes=("limit",),
    undated="ask",
    examples=("IBM's price history in March 2011", "List IBM's dividends in 2011"),
)
measure(
    "first",
    "stat",
    "the first time that a condition held",
    phrases="first, first time|day|ever, earliest, for the first time",
    takes=("where",),
    undated="all",
    examples=("When did IBM first close above $150?",),
)
measure(
    "last",
    "stat",
    "the last time",
    phrases="last time, most recently, most recent time, when did it last",
    takes=("where", "limit"),
    undated="all",
    examples=("When was the last time IBM closed below $150?",),
)
measure(
    "count",
    "stat",
    "how often it held",
    phrases="how many times, how often, number of times, count",
    shorthands={
        **{
            f"how many {step}s, number of {step}s": {"step": step}
            for step in ("week", "month", "quarter", "year")
        },
        "how many days|sessions, how many trading days|sessions, number of days|sessions, number of trading days": {
            "step": "day"
        },
    },
    takes=("where",),
    undated="all",
    examples=("How many days did IBM close above $170 in 2011?",),
)
measure(
    "streak",
    "stat",
    "the longest run, and the present one",
    phrases="streak, streaks, longest streak|run|stretch, in a row, consecutive, straight, longest",
    takes=("where",),
    absorbs=("highest", "lowest", "count"),
    undated="all",
    examples=("IBM's longest losing streak in 2011",),
)
measure(
    "records",
    "stat",
    "how many record closes",
    phrases="record closes|highs, record closing highs, all time highs, all time closing highs, new highs|records, new all time highs, aths, records",
    accepts=PRICES,
    absorbs=("count", "highest"),
    undated="year",
    examples=("How many record closes did IBM set in 2011?",),
)
measure(
    "from_high",
    "stat",
    "the distance from the high",
    phrases="from|off|below|under its|the|their high|highs|peak|top|ath|record, from|off|below|under its|the|their all time high|highs, from|off|below|under its|the|their record high, off|from high|highs|peak|ath, current drawdown",
    accepts=PRICES,
    absorbs=("highest", "return", "change"),
    undated="all",
    examples=("How far is IBM from its peak?",),
)
measure(
    "from_low",
    "stat",
    "the distance from the low",
    phrases="from|off|above its|the|their low|lows|bottom|trough, from|off|above its|the|their all time low|lows, off|from low|lows|bottom",
    accepts=PRICES,
    absorbs=("lowest", "return", "change"),
    undated="year",
    examples=("How far is IBM above its low?",),
)
measure(
    "drawdown",
    "stat",
    "the deepest fall from a peak close, and its recovery",
    phrases="drawdown, drawdowns, draw down, mdd, max|maximum dd|loss, peak to trough|bottom|valley, top to bottom, deepest fall|drop|decline, take|took to recover, recovery time",
    accepts=(*PRICES, "investment"),
    absorbs=("highest", "lowest", "return"),
    undated="all",
    examples=("IBM's maximum drawdown in 2011",),
)
measure(
    "annualised",
    "stat",
    "the compound return a year",
    phrases="annualised, annualized, annualise, annualize, cagr, p a, per annum, compound, compounded, compounding, compound|compounded annual growth|return, compound|compounded annual growth rate, average annual|yearly return|returns|growth|gain, annual|yearly growth rate, annual rate of return, irr",
    absorbs=("average", "return"),
    undated="all",
    examples=("IBM's annualised return since 2005",),
)
measure(
    "volatility",
    "stat",
    "of daily returns, annualised",
    phrases="volatility, volatile, historical|realised|realized|annualised|annualized vol|volatility, standard deviation, std|st dev, stdev, how risky, riskier, riskiest",
    accepts=(*PRICES, "investment"),
    takes=("step", "lengths"),
    absorbs=("annualised", "return"),
    undated="year",
    examples=("IBM's volatility in 2011",),
)
measure(
    "sharpe",
    "stat",
    "the Sharpe ratio",
    phrases="sharpe, sharpe ratio|ratios, risk adjusted return|returns",
    accepts=(*PRICES, "investment"),
    takes=("step", "rate"),
    absorbs=("annualised", "return"),
    undated="year",
    examples=("IBM's Sharpe ratio in 2011",),
)
measure(
    "sortino",
    "stat",
    "the Sortino ratio",
    phrases="sortino, sortino ratio|ratios",
    accepts=(*PRICES, "investment"),
    takes=("step", "rate"),
    absorbs=("annualised", "return"),
    undated="year",
    examples=("IBM's Sortino ratio in 2011",),
)
measure(
    "beta",
    "stat",
    "against the S&P 500 unless named",
    phrases="beta, betas",
    accepts=(*PRICES, "investment"),
    takes=("step", "against"),
    absorbs=("return",),
    undated="year",
    examples=("Apple's beta against IBM in 2011",),
)
measure(
    "correlation",
    "stat",
    "likewise",
    phrases="correlation, correlations, correlated, correlate, correlates, corr, correlation coefficient, move|moved|moves together",
    accepts=(*PRICES, "investment"),
    takes=("step", "against"),
    absorbs=("return",),
    undated="year",
    examples=("Correlation between Apple and IBM in 2011",),
)
measure(
    "crossing",
    "stat",
    "when two moving averages last crossed",
    phrases="crossover, crossovers, moving average cross|crossing|crossover",
    shorthands={
        "golden cross|crosses": {"direction": "up"},
        "death cross|crosses": {"direction": "down"},
    },
    accepts=("close", "moving_average", "ema", "macd"),
    takes=("lengths", "direction"),
    absorbs=("last", "count", "history"),
    undated="all",
    examples=("When was IBM's golden cross?",),
)
