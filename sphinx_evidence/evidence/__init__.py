"""Evidence as a type: each kind knows how it is written, checked, shown in a review and repaired.

``model``     the ``Evidence`` class, and the ``Statement`` that it is checked against
``kinds``     one module for each kind, and the list of them
``verdict``   the frozen result of a check, and ``problems`` the ways in which one can fail
``files``     what a check may read: a snapshot, as documents and as code
``checker``   runs checks for a build, withholds what may not be published, and keeps the results
"""
