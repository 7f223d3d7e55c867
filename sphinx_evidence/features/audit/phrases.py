"""The English wordings by which the patterns are known. They are data: the rules are in ``patterns``."""

from __future__ import annotations

import re

from sphinx_evidence.english.words import any_of

_NAME = r"(?-i:[A-Z][\w+#-]+|[a-z]+[A-Z]\w*)"
_BETTER = r"faster|slower|quicker|cheaper|higher|lower|better|worse|safer|longer(?! than)"

# Figures
COMPARED = re.compile(
    rf" (?:or more |\w+ly )?(?:{_BETTER}|more \w+|less \w+|fewer|as \w+ as|(?:\w+ ){{0,2}}(?:speed-?ups?"
    r"|improvements?|reductions?|increases?|decreases?|gains?|savings?|overhead|boost|drop|slow-?down|penalty"
    r"|growth|accuracy|loss))\b",
    re.IGNORECASE,
)
CHANGED_BY = re.compile(
    r"\b(?:(?:reduc|increas|improv|decreas|boost|cut|sav|lower|rais|gr[eo]w|f[ae]ll|ros|drop|shr[aiu]nk"
    r"|speed|slow|outperform|degrad)\w* (?:[^.;]* )?by|(?:speed-?up|improvement|reduction|overhead|penalty"
    r"|gain|saving|share|accuracy|rate)s? (?:of|is|was)|saves?|saved|grew|rose|fell|dropped)"
    r"(?: \d+(?:-| to|–))? ?$",
    re.IGNORECASE,
)
AVAILABILITY = re.compile(r" (?:uptime|availability|durability)\b", re.IGNORECASE)
OFFERS = any_of(r"guarantees?|offers?|provides?|promises?|has|had|achieve[sd]|delivers?|maintain(?:s|ed)")
RATE_LIMIT = any_of(r"allows|permits|(?:limited|capped) (?:to|at)|limit (?:is|of)|limits [\w ]{1,30} to")
_PEOPLE = (
    r"users|people|customers|companies|organi[sz]ations|developers|engineers|programmers|respondents|teams"
    r"|contributors|maintainers|businesses|enterprises|employees|patients|adults|children|students|countries"
    r"|websites|sites|projects|downloads|installs|installations|stars|deployments|breaches|attacks|incidents"
    r"|vulnerabilities|bugs|defects|deaths|packages|applications|apps|devices|households|consumers|members"
    r"|Americans|Europeans|workers|jobs|subscribers|cities|hospitals|schools"
)
POPULATION = any_of(_PEOPLE)
COUNTED = any_of(
    r"uses?|used|using|trust\w*|rel(?:y|ies)|adopted|affect\w+|ha(?:s|ve|d)|serv\w+|surveyed|found|reported"
)
ONE_IN = any_of(
    rf"""(?:\d|one|two|three|four|nine) (?:in|out of) (?:every )?(?:\d+|three|four|five|ten)
    [ ](?:[\w-]+ )?(?:{_PEOPLE}|doctors|dentists|experts)"""
)
A_LIMIT = any_of(r"cannot|can't|no|not|never|maximum|(?:with|having|that ha(?:s|ve)|who ha(?:s|ve))(?= $)")
"""Before a count, these make it a condition or a limit."""
SHARE_OF = re.compile(
    rf" of (?:all |the (?=world|web|internet|market|population|Fortune))?(?!the |our )"
    rf"(?:[\w-]+ ){{0,3}}(?:{_PEOPLE}|cases|use cases|traffic|market|population"
    r"|world|web|internet|workloads|failures|outages|errors|problems|emissions|revenue|sales|Fortune)\b",
    re.IGNORECASE,
)
SHARE_OF_SOME = re.compile(r" of (?:all )?(?!the |our |its |this )(?:[\w-]+ )?\w+s\b", re.IGNORECASE)
SURVEYED = any_of(
    r"(?:in|by|since|during) (?:19|20)\d\d|sampled|surveyed|polled|studied|worldwide|nationwide"
)
"""With one of these, a share of anything was counted by somebody."""
MONEY = any_of(
    r"""costs?|lost|loss(?:es)?|save[sd]?|fined|revenue|raised|worth|paid|pays|prices?|priced|charges?|spent
    |acquired|valued|market|damages?|per (?:month|year|user|seat)"""
)
GRANTED = any_of(
    r"""allowances?|budgets?|stipends?|reimburs\w+|subsidi[sz]\w+|eligible|approv\w+|procur\w+|purchases?|buys
    |will (?:pay|cover|match)|caps?|capped|bonus(?:es)?|salar(?:y|ies)|(?:that|which) costs?"""
)
"""Beside these, a sum was decided and not found out."""
RIVAL = any_of(r"than|over|compared|versus|vs|gives|brings|delivers|achieve[sd]|offers|provides|saw|report")
PERFORMS = any_of(
    r"""handles?|sustains?|achieves?|achieved|reach(?:es|ed)?|processes|serves|delivers|scales? to|ingests?
    |throughput|latency|overhead|can (?:\w+ly )?(?:process|serve|do|push|write|read|store)|capable of
    |(?:tops?|maxe?s?) out|peaks? at
    |(?:typically|usually|only|generally) (?:uses?|needs?)"""
)
MEASURE = any_of(r"latency|throughput|overhead|response times?|p\d\d|start-?up time|cold starts?")
NOT_A_FINDING = any_of(
    r"""if|when|whenever|unless|once|until|whether
    |defaults?|configur\w+|set to|sets?|thresholds?|should|must|would(?! recommend)|rather
    |ha(?:s|ve) to|let|means|aims?|goals?|targets?|want|need to|alerts?|quantiles?|SL[OI]s?|required?
    |requires|minimum|reserve[sd]?|timeouts?|maybe|might|may|allowing|this will|respectively|donat\w+
    |we(?:'ll| will)|will be \w+ after|recommended|guidelines?|than (?:usual|normal|expected)
    |setting|values? of|(?:usually|often) indicates?|worst[- ]case|in theory|theoretical(?:ly)?
    |(?:an?|on|with) (?:\w+ ){1,2}that(?:'s| is| takes)"""
)
READER = any_of(r"you|your")
PROMISE = any_of(r"(?:save|cut|reduce|boost)s? (?:[\w-]+ ){0,4}up to")
"""What is said to the reader is an instruction or an example, unless it is a sales promise."""
ORIGIN = any_of(
    r"""we (?:measured|ran|tested|benchmarked|observed|counted|surveyed)|measured (?:on|with|by|using)
    |(?:table|figure|graph|chart|plot|results?|output|benchmarks?|listing) (?:above|below|\d)
    |(?:following|above) (?:table|figure|graph|chart|plot|results?|output|benchmarks?)
    |(?:figure|table) @|the benchmark|in short
    |data ?set|(?:was|were) (?:tested|observed|measured)|this section|(?-i:I)
    |as (?:you|we) can see|(?:my|our|this|these) (?:\w+ )?(?:tests?|benchmarks?|experiments?|runs?)|^here,
    |(?:my|our) (?:\w+ )?(?:measurements?|estimates?|testing|study|analysis)"""
)
DERIVED = re.compile(
    rf"^(?:so|thus|hence|therefore|that(?: is|'s)(?!.* than {_NAME})|i\.e|which is)\b"
    r"|^in (?:that|the above) (?:\w+ )?case\b|\bworks out to\b|`\w+=\d"
    r"|^(?:this|that|we\b.* which) (?:leads? to|results? in|translates (?:in)?to|amounts to)\b"
    r"|\bin this (?:\w+ )?case\b| [=≈] "
    r"|\b(?:we|I) (?:have )?(?:observed|measured|saw|see|got|found|discovered)\b",
    re.IGNORECASE,
)
METHOD = any_of(
    r"""we (?:measured|benchmarked)|(?:was|were) (?:measured|benchmarked)|methodology
    |(?:test(?:ing)?|benchmark(?:ing)?) (?:set-?up|environment|machine|script)s?
    |(?:tests|benchmarks|measurements|results) (?:were|are) (?:run|made|taken|performed|conducted|obtained)"""
)
"""A page that says this has told how its timings were got."""
MEASURING = any_of(r"benchmark\w*|results?|experiments?|profiling|measurements?|analysis")
"""Under such a heading a figure is the page's own result."""

# Time
_SUBJECT = rf"(?!(?:it|this|there|that|we|you|they|i|which|what|is|the|not|our|these|and|but|most)\b){_NAME}"
PERISHABLE = any_of(
    rf"""(?:at|as of) (?:the |this )?(?:time|moment) of (?:this )?writing(?! (?:the|a|your) (?!doc))
    |as of (?:this writing|today)
    |(?:we|{_SUBJECT}) (?:will|plans? to)(?! be (?:one|\w+ing))
    \b[^.]{{0,80}} in the (?:near future|coming months)
    |(?:latest|newest|current|most recent) (?:stable |major |LTS )?(?:version|release)
    (?= (?:of [\w\ufffd ]{{1,25}} )?(?:is |\()(?:\w+ )?v?\d+\.\d|, v?\d+\.\d)
    |(?<!\d )(?:(?:was|were) (?:only |just |very )?recently|ha(?:s|ve) (?:only |just |very )?recently been)
    [ ](?:released|introduced|announced|gained|launched|acquired)
    |{_SUBJECT} (?:has )?recently (?:added|released|introduced|announced|gained|launched|acquired)
    |(?:we|{_SUBJECT}) (?:is|are) currently working on
    |(?<!below )(?:is|are) currently the (?:most|only|best|\w+est)
    |^(?:currently|today|at present),(?= (?:about |over |only )?\d[\d,]+ [a-z]+s )"""
)
UNFINISHED = any_of(r"(?:is|are) currently in (?:beta|alpha|preview)")
"""Nearly always a manual's notice about its own feature, which goes with the release."""
AS_OF_NOW = any_of(r"as of (?:right )?now")
STATUS = any_of(
    r"""(?:un)?support(?:s|ed)?|implemented|available|deprecated|experimental|alpha|beta|released
    |under development|maintained|compatible|limit(?:s|ed)?|future"""
)
"""Without one of these, "as of now" mostly means "at this step of the lesson"."""
WRITES_DATA = any_of(r"(?:while|when|after|before) writing|writes|(?:is|are|was|were|be|being) written to")
"""After this, "the time of writing" is that of a file or a record."""
STATE_OF = any_of(
    rf"""(?<!that )(?<!which )(?<!the )(?P<product>{_SUBJECT})
    [ ](?:currently (?:only )?(?:(?P<able>supports|offers)|lacks|charges|costs|employs|leads|holds|serves)
    |does(?: not|n't) (?:(?P<expected>yet)|currently) (?:support|offer|provide))"""
)
"""Another product changes without the page. A manual changes with its own."""
EXTENT = any_of(r"only|up to|subset")
NOT_LATEST = any_of(r"was the (?:latest|newest|current|most recent)|or (?:later|newer)")
VERSIONED = re.compile(r"(?:\bversion (?:is )?|\bv)\W?\w*\d|\b[A-Z]+(?:19|20)\d\d\b")
"""A version beside "at the time of writing" tells when that was."""
WRITING = any_of(r"writing")
RELATIVE = any_of(
    r"""(?:last|this|next) (?:year|month|summer|winter)|(?:a few|several|two|three|\d+) (?:years|months) ago
    |in the (?:last|past) (?:\w+ years|decade|year)|currently|at present|today|to date|so far"""
)
"""These go stale beside a figure about the world."""
ANCHOR = re.compile(r"\b(?:as of|since|writing,? \(?)\s*(?:version |v|\w+ )?\d", re.IGNORECASE)
THEN = any_of(r"(?:years?|months?|days?) later|and later|and then|subsequently|followed by")
BEFORE_THAT = any_of(r"(?:years?|months?|days?) earlier|, after [\w ]+ in|preceded by")
PAST_EVENT = any_of(r"(?:was|were) (?:first )?(?:released|founded|published|launched|announced|discovered)")
EVENT = any_of(
    r"""founded|acquired|invented|discovered|disclosed|breach(?:ed)?|hacked|leaked|stole|stolen|lost|fined|sued
    |ruled|banned|approved|announced|launched|coined|bought|sold|suffered|compromised|died|won|reported
    |estimated|demonstrated"""
)
AUTHORSHIP = any_of(r"published|(?:created|developed|designed|introduced|proposed|written) (?:by|at)")
"""The work itself is the source for who made it, and when."""
OURS = any_of(r"we|our|i|my|this (?:project|document|guide|page)")

# Scope
IF_CLAUSE = re.compile(r"\b(?:if|when|unless|whether)\b[^,;:()]*$", re.IGNORECASE)
"""What stands in a condition is not asserted."""
CONDITION = any_of(r"if|when|unless|whether|once|while|although|to|make sure|ensure")
ALL_OF_THEM = any_of(
    r"""(?<!not )(?<!almost )(?<!nearly )(?<!are )
    (?:(?:all|every) (?:the )?(?:other )?(?:major|modern|popular|mainstream)
    [ ](?:[\w-]+ )?(?:browsers?|systems?|platforms?|languages?|databases?|providers?|vendors?|manufacturers?
    |frameworks?|distributions?|compilers?|CPUs?|processors?|clouds?|editors?|IDEs?|tools?|libraries)
    |(?:all|every) (?:web )?(?:browsers?|vendors?|cloud providers?|compan(?:y|ies)|countr(?:y|ies)|experts?)
    [ ](?:supports?|ha(?:s|ve)(?! to)|uses?|does|do|is|are|agrees?|offers?)
    |no other (?:[\w-]+ )?(?:tool|database|library|framework|language|product|vendor|system)
    (?= (?:is|has|can|does|on|in|\w+s(?! (?:are|were|have)))\b)
    |^(?:everyone|everybody|nobody|no one) (?:knows that|agrees|uses|has ever)
    |has never been (?:broken|hacked)
    |never (?:crashes|loses data)|(?:is|are) universally (?:accepted|supported|agreed|used)
    |(?<!almost )(?<!not )always (?:faster|cheaper|outperforms?))"""
)
FINITE = any_of(
    r"is|are|was|were|ha(?:s|ve)|do|does|will|\w{3,}ed|supports?|works?|runs?|uses?|offers?|ships?"
)
EXCEPTED = re.compile(r"\b(?:except|apart from|other than|but not)\b|\(not ")
INTENDED = any_of(r"should|must|can|aims?|try|tries|goal|want|test(?:ed)? (?:on|in)|work hard|strive")
RUNS_ON = re.compile(
    r"\b(?:on|for|across|n't \w+ by|not \w+ by) all (?:\w+ ){1,3}"
    r"(?:platforms|systems|distributions|languages)"
    r"|(?:\bnot|n't) \w+ (?:by|in|on) all |\ball (?:\w+ ){2,3}\((?:\w[\w ]*, )",
    re.IGNORECASE,
)
"""A project knows where it runs, a list says what "all" means, and "not by all" claims little."""

# Whose word it is
UNNAMED_AUTHORITY = any_of(
    r"""(?<!the )(?<!above )(?<!these )(?<!this )(?<!our )(?<!my )(?<!if )(?<!when )(?<!where )
    (?<!unless )(?<!until )(?<!your )(?<!anecdotal )(?<!initial )
    (?!(?<=\w )(?-i:[A-Z]))
    (?:stud(?:y|ies)|research|surveys?|statistics|science|evidence|(?<!\w )(?:experiments|data)|benchmarks)
    [ ](?-i:(?![A-Z]))(?:has |have )?(?:\w+ly |also )?
    (?:shows?|showed|shown|suggests?|indicates?|found|finds?|proves?|proven
    |demonstrates?|demonstrated|confirms?)(?! (?:above|below|in|on|how|the following))
    |(?:experts|scientists|researchers|analysts|cryptographers|doctors|economists) (?:have |\w+ly )?
    (?:agree|say|recommend|believe|found|shown|warn|estimate|demonstrated|discovered)
    |according to (?:an? |one |some |many |most |recent |industry )+
    (?:stud(?:y|ies)|surveys?|reports?|experts|estimates)
    |according to (?:research|experts|studies)|it (?:is|has been) (?:estimated|proven|shown|reported) that
    |(?:scientifically|clinically) proven|(?:has|have) been shown to
    |(?:is|are) widely (?:regarded|considered|recogni[sz]ed) (?:as |to be )?(?:the|one of)"""
)
COMMON_KNOWLEDGE = any_of(
    r"""it(?: is|'s) (?:well|widely|generally)[ -](?:accepted|established|believed|agreed|known) that"""
)
"""What follows is mostly just that, unless it has a figure or a cause in it."""
CAUSES = any_of(rf"causes?|leads? to|prevents?|reduces?|increases?|improves?|sooner|{_BETTER}")
NAMED_AUTHORITY = any_of(
    rf"""according to (?:an? (?:\d{{4}} )?(?:{_NAME} )?(?:study|survey|report))
    |(?:study|survey|report|research) (?:by|from) (?:the )?{_NAME}
    |{_NAME} (?:once|famously) (?:said|wrote|remarked)
    |as {_NAME}(?: {_NAME})? (?:said|put it|wrote|observed)(?=[,:] (?!for |and |but )| in )
    |in the words of {_NAME}|(?<=\w )(?-i:[A-Z][a-z]+) (?:estimates|found|reported|estimated|said) that
    |an? (?:(?:\d{{4}}|recent|{_NAME}) )+(?:study|survey) (?:found|showed|shows|finds)
    |(?:Gartner|Forrester|McKinsey|IDC|NIST|NASA) (?:says|predicts|estimates|found|reports|recommends)"""
)
ACCORDING_TO = any_of(rf"according to (?-i:[A-Z][a-z]+)(?: {_NAME})?(?=,)")
"""As often an interviewee as an authority, unless a figure hangs on it."""
SECONDARY_HOST = re.compile(
    r"(?:^|\.)(?:wikipedia\.org|medium\.com|dev\.to|substack\.com|reddit\.com|quora\.com|stackoverflow\.com"
    r"|stackexchange\.com|ycombinator\.com|statista\.com|forbes\.com|techcrunch\.com|zdnet\.com|linkedin\.com"
    r"|twitter\.com|x\.com|blogspot\.com|wordpress\.com|geeksforgeeks\.org|w3schools\.com)$"
)
RUN_TIME = any_of(
    r"""retr(?:y|ies|ied)|guarantee[sd]?|never|always|atomic(?:ally)?|idempotent|times? out
    |deliver(?:s|ed)?|fails? over|thread-safe|durable|returns|recovers|exactly once|in order|within
    |automatically|handles"""
)
UNRUN = any_of(
    r"""(?:tests?|checks?|suite|build|CI) would (?:\w+ly |now |still )?pass(?= (?:if|once)|\.)|would pass if
    |(?:tests?|checks?|suite|build|CI) should (?:\w+ly |now |still )?pass (?:if|once)
    |(?:likely|probably|presumably)\b[^.]{0,60}, pending|pending (?:verification|confirmation|testing)
    |could (?:be )?(?:confirm(?:ed)?|verif(?:y|ied)) (?:this |that |it )?(?:with|by)
    |(?:should|ought to|probably) works?,? (?:[\w ]{1,30},? )?(?:but|though|although) [\w' ]{0,30}
    (?:not|never|\w+n't) (?:yet )?(?:been )?(?:tested|tried|verified)"""
)

# Comparisons
SUPERLATIVE = any_of(
    r"""(?<!ing )(?:is|are|remains|become|became) (?:by far |still |now |currently )?(?:one of |among )?the
    [ ](?:world's |industry's )?(?:most (?:popular|widely[ -](?:used|deployed|adopted)|downloaded)
    |fastest[ -]growing|(?:market|industry) leader|leading(?= (?:cause|provider|platform))
    |fastest (?:[\w-]+ ){1,3}(?:available|in the world|in existence))
    |the (?:most \w+|best|fastest|cheapest|safest|largest) (?:[\w-]+ ){1,3}(?:on the market|in the industry)
    |(?:is|are) the (?:world|industry)'s (?:largest|biggest|fastest|leading|first|only)
    |(?<=\w )is the only (?:[\w-]+ ){1,3}(?:on the market|that offers|to offer)"""
)
MILD = re.compile(
    r"\b(?:one of|among) the|\bmost \w+(?: used)? (?:choice|option|way|approach|method)"
    r"|\bbecause\b|\bby \w+ing\b"
)
"""Nobody asks for the source of "one of the most popular"."""
OUTDOES = any_of(
    rf"""(?:much|far|significantly|considerably|substantially|dramatically|vastly) (?:faster|slower|cheaper
    |more (?:efficient|secure|reliable|performant)) than (?:the )?{_NAME}|outperforms? (?:all |most |{_NAME})
    |(?:an order|orders) of magnitude (?:faster|slower|cheaper|better|more (?:perform|efficien)\w+)"""
)
HEDGED = any_of(
    r"may|might|can|could|probably|perhaps|should|must|would|usually|often|sometimes|roughly|therefore"
)
