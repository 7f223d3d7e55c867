class Pace {
    static final int CAP = 60;

    int nextWait(int attempt) {
        return Math.min(attempt * 2, CAP);
    }
}
