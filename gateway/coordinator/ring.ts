export { shardOf } from '../../compute/contract.ts';
