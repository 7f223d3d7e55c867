const CAP: u32 = 60;

pub fn next_wait(attempt: u32) -> u32 {
    let wait = attempt * 2;
    wait.min(CAP)
}
