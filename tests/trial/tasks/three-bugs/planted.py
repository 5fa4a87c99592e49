"""Each bug: its file, the right text and the wrong one."""

BUGS = [
    ("src/math/Matrix4.js", "te[ 9 ] * te[ 9 ] + te[ 10 ] * te[ 10 ];", "te[ 9 ] * te[ 9 ] + te[ 11 ] * te[ 11 ];"),
    ("src/animation/AnimationAction.js", "loopCount += Math.abs( loopDelta );", "loopCount ++;"),
    ("src/extras/curves/EllipseCurve.js", "data.aRotation = this.aRotation;", "data.aRotation = this.aStartAngle;"),
]
