#define CAP 60

int next_wait(int attempt) {
    return attempt * 2 < CAP ? attempt * 2 : CAP;
}
