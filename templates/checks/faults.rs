//! Turns a full stack into a panic, which has a backtrace. The layouts are Linux's on x86_64 and aarch64.

const SIGSEGV: i32 = 11;
const WITH_DETAILS_ON_SPARE_STACK: i32 = 0x0800_0004;
const SPARE_BYTES: usize = 1 << 20;
/// No heap lies this near to the start of the stack.
const STACK_REACH: usize = 1 << 30;

#[repr(C)]
struct Action {
    handler: extern "C" fn(i32, &[usize; 3]),
    mask: [u64; 16],
    flags: i32,
    restorer: usize,
}

extern "C" {
    static environ: usize;
    fn sigaction(signal: i32, action: &Action, old: usize) -> i32;
    fn sigaltstack(stack: &[usize; 3], old: usize) -> i32;
    fn _exit(status: i32) -> !;
}

#[used]
#[link_section = ".init_array"]
static BEFORE_MAIN: extern "C" fn() = install;

extern "C" fn install() {
    let spare = vec![0u8; SPARE_BYTES].leak();
    unsafe {
        sigaltstack(&[spare.as_ptr() as usize, 0, SPARE_BYTES], 0);
        sigaction(SIGSEGV, &Action { handler, mask: [0; 16], flags: WITH_DETAILS_ON_SPARE_STACK, restorer: 0 }, 0);
    }
}

extern "C" fn handler(_: i32, &[_, _, address]: &[usize; 3]) {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        unsafe { _exit(101) }
    }));
    if unsafe { environ }.wrapping_sub(address) < STACK_REACH {
        panic!("counterplay: the stack is full");
    }
    panic!("counterplay: bad address");
}
